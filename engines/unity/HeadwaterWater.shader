// Flowing water for the water_* meshes, in URP (the first SubShader) and the built-in pipeline (the second).
// It is drawn early, so that curtains and spray lie over it.
Shader "Headwater/Water"
{
    Properties
    {
        _ShallowColor ("Shallow", Color) = (0.2, 0.33, 0.29, 0.45)
        _DeepColor ("Deep", Color) = (0.05, 0.17, 0.23, 1)
        _HalfDepth ("Depth halfway between them (m)", Range(0.05, 10)) = 0.8
        _FoamColor ("Foam", Color) = (0.9, 0.93, 0.94, 1)
        _Ripples ("Ripples", Range(0, 3)) = 1

        [Header(For a mesh of your own)]
        [Toggle(FROM_MAPS)] _FromMaps ("Take flow and foam from the maps", Float) = 0
        [NoScaleOffset] _FlowMap ("flow.png", 2D) = "linearGrey" {}
        [NoScaleOffset] _FoamMap ("mask_foam.png", 2D) = "black" {}
        _FlowScale ("Full speed (m per s)", Float) = 18
        _MapEdges ("Edges (west, south, east, north)", Vector) = (0, 0, 1000, 1000)
        _MapDepth ("Depth (m)", Range(0, 20)) = 1
    }

    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" "Queue" = "Transparent-20" "RenderType" = "Transparent" "IgnoreProjector" = "True" }
        Pass
        {
            Tags { "LightMode" = "UniversalForward" }
            Blend SrcAlpha OneMinusSrcAlpha
            ZWrite Off
            CGPROGRAM
            #pragma target 3.5
            #pragma vertex Place
            #pragma fragment Surface
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #pragma shader_feature_local FROM_MAPS
            #define UNIVERSAL
            #include "HeadwaterWater.cginc"
            ENDCG
        }
    }

    SubShader
    {
        Tags { "Queue" = "Transparent-20" "RenderType" = "Transparent" "IgnoreProjector" = "True" }
        Pass
        {
            Tags { "LightMode" = "ForwardBase" }
            Blend SrcAlpha OneMinusSrcAlpha
            ZWrite Off
            CGPROGRAM
            #pragma target 3.5
            #pragma vertex Place
            #pragma fragment Surface
            #pragma multi_compile_fog
            #pragma multi_compile_instancing
            #pragma shader_feature_local FROM_MAPS
            #include "HeadwaterWater.cginc"
            ENDCG
        }
    }
}
